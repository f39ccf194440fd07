## In several places

file-is-empty = файл пуст
row = строка {$number}

## src/report/mod.rs

total = Итого

## src/report/xlsx.rs

sheet-holds-rows = на листе помещается {$most} строк; выберите период короче или CSV

## src/sheet/amount.rs

has-exponent-so-its-digits = число записано с порядком, и его могли округлить
has-its-digits-in-groups = цифры сгруппированы не по три
is-ambiguous = неясно, отделяет знак тысячи или дробную часть

## src/sheet/csv.rs

picture = картинка
pdf-document = документ PDF
gzip-archive = архив gzip
old-xls-file-or-has-password = старый формат XLS или файл с паролем
not-a-table = это {$what}; сохраните таблицу как XLSX или CSV
not-text = не текст
other-encoding = текст не в кодировке {$encoding}; выберите другую кодировку
quote-is-opened-and-not-closed = кавычка открыта и не закрыта

## src/sheet/header.rs

columns-and-mean-same = столбцы «{$first}» и «{$second}» означают одно и то же; укажите нужный или переименуйте один
it-has-more-fields-than-header = полей больше, чем в заголовке; сумму с запятой возьмите в кавычки
column = «{$russian}»

## src/sheet/mod.rs

unknown-encoding = неизвестная кодировка
hidden-sheet = таблица на скрытом листе «{$way}»; покажите этот лист
or-name-it = {$fault} или укажите его
it-stands-above-header = она стоит выше заголовка
it-has-more-than-rows = больше {$most} строк
it-is-hidden-or-filtered = она скрыта или отфильтрована; покажите её или удалите
formula-in-it-has-no-result = у формулы нет результата; откройте файл в редакторе таблиц и сохраните
cell-of-it-is-merged = ячейка объединена с предыдущей строкой; заполните каждую строку
column-has-data-but-no-heading = в столбце {$place} есть данные, но нет заголовка
file-is-larger-than-64 = файл больше 64 МиБ
it-holds-more-than-96 = в файле больше 96 МиБ текста
sheet = лист «{$way}»
sheet-has-ids-too-but-not-such = на листе «{$other}» тоже есть идентификаторы, но нет таких заголовков; чтобы прочитать только лист «{$only}», укажите его
header-has-no-column = в заголовке нет столбца: {$missing}
no-row-has-column-headings = ни в одной строке нет заголовков: {$required}
sheets-each-have-such-table = такая таблица есть на листах {$several}; укажите один из них

## src/sheet/package.rs

it-is-not-readable-xlsx = книга XLSX не читается
workbook-is-too-large = книга слишком велика: {$what}
it-unpacks-to-more-than-512 = в распакованном виде она больше 512 МиБ
it-is-not-readable-xlsx-workbook = книга XLSX не читается: её листы не найдены
one-row-or-text-in-it-is-longer = строка или текст в ней длиннее 1 МиБ
its-texts-and-styles-take = её тексты и стили занимают больше 64 МиБ

## src/sheet/row.rs

it-has-more-than-cells = больше {$most} ячеек
it-is-longer-than-1 = она длиннее 1 МиБ

## src/sheet/workbook.rs

there-is-no-sheet-only = нет листа «{$sheet}»; есть {$sheets}
sheet-is-not-where-workbook = лист «{$sheet}» не читается
