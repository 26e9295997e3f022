"""The learning itself: text and arrays in, arrays out. Nothing here knows of Django or Celery."""
