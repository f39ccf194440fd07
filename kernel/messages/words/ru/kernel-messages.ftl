## src/json.rs

is-number-not-name = число вместо названия; соответствие можно настроить
has-nothing-at-mappings-envelope = в конверте ничего нет по пути {$pointer}
is-missing = нет значения; по настройке соответствий поле называется {$theirs}
is-missing-if = нет значения; если поле называется иначе или сообщение вложено в конверт, это можно настроить
json-is-missing = нет значения
is-given-twice-with-different = указано дважды с разными значениями
is-not-object = это не объект
is-not-list = это не список
at-column = позиция {$column}
at-line-and-column = строка {$line}, позиция {$column}
is-cut-short = текст оборван ({$place})
is-not-json = это не JSON ({$place})
is-not-string = это не строка
is-nil-guid = нулевой идентификатор
is-not-guid = это не идентификатор
is-time-that-clocks-of-mappings = в настроенном часовом поясе такое время бывает дважды или не бывает вовсе
has-no-offset = у времени нет часового пояса; его можно настроить
unknown-name = неизвестное значение «{$name}»; соответствие можно настроить

## src/payload.rs

is-tombstone = пустая запись
is-larger-than-16-mib = больше 16 МиБ
has-five-bytes-before-its-json = перед JSON пять служебных байтов; это можно настроить
is-not-utf-8-text = это не текст в UTF-8
nests-deeper-than-levels = вложенность больше {$most} уровней
