"""The fact-check: does each claim stand in the sources?"""
