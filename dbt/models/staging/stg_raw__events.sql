{{ logged_rows('events', touched_only=true) }}
