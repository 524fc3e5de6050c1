"""Watches the system calls by which a store saves, and kills it or fails them at a chosen one."""
