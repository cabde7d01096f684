"""Tokens to syntax trees."""
