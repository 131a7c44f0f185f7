"""The knowledge-base folder, and the records and errors that every part shares."""
