"""Readers and writers of plain records. They know nothing of projects or models."""
