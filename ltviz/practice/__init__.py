"""Problems with fresh numbers each time. Each is a scene with a question, as in a lesson."""
