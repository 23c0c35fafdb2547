"""What each part of a text is: blocks, front matter, bibliography, quotations and references."""
