"""Reilly's (1984) connectionist focus network: a simulator, and the five-level model built on it."""
