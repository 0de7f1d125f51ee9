"""Scored posts to period sums, and the study that keeps both."""
