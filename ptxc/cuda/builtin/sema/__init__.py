"""Syntax trees to typed IR. C++ types, constants and templates need each other, so these modules form a cycle."""
