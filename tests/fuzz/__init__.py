"""Damaged copies of what the program writes, read under a cap on time and memory."""
