"""Throwaway database servers, one implementation a file."""
