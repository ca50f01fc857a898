{{ logged_rows('events') }}
