"""Running jobs on Celery workers, and starting them on schedules."""
