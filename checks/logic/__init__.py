"""The logic audit: is the arithmetic right, and does the report keep the rules?"""
