"""CDP traffic recorded from a real Chromium, and the means to play it back."""
