"""One typed class for each action. Running, recording, redaction, the session schema and export all derive from it."""
