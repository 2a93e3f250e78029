"""Giving a lecture: the slide, the presenter's console, the pen and the clicker."""
