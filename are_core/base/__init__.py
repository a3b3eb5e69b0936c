"""What every layer needs: reading files, JSON, dates, seeds and redaction."""
