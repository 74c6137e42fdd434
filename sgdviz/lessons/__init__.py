"""Lessons: pages of scenes and words, with claims that can be measured."""
