{{ logged_rows('blocks', touched_only=true) }}
