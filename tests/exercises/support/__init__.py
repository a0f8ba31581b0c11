"""Code that several check files share."""
