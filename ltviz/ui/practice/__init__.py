"""Quizzes of fresh problems, which run in the lesson panel."""
