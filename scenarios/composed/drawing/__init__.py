"""Drawing programs that have exactly one right outcome and no shortcut."""
