"""One module for each command. They parse and print, and import heavy libraries only when called."""
