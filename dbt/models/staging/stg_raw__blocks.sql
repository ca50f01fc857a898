{{ logged_rows('blocks') }}
