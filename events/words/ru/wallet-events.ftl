## src/decode.rs

has-more-than-items = больше {$most} позиций
