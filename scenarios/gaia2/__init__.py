"""The Gaia2 dataset and the content of its files, from the Hugging Face Hub."""
