## src/decode.rs

has-more-than-items = has more than {$most} items
