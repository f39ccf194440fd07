## In several places

file-is-empty = the file is empty
row = row {$number}

## src/report/mod.rs

total = Total

## src/report/xlsx.rs

sheet-holds-rows = a sheet holds {$most} rows; choose a shorter period, or CSV

## src/sheet/amount.rs

has-exponent-so-its-digits = has an exponent, so its digits may have been rounded
has-its-digits-in-groups = has its digits in groups that are not thousands
is-ambiguous = is ambiguous: its mark may set apart thousands or a fraction

## src/sheet/csv.rs

picture = a picture
pdf-document = a PDF document
gzip-archive = a gzip archive
old-xls-file-or-has-password = an old .xls file, or has a password
not-a-table = it is {$what}; save the table as XLSX or CSV
not-text = not text
other-encoding = it is not {$encoding} text; try --encoding windows-1251
    .page = it is not {$encoding} text; choose another encoding
quote-is-opened-and-not-closed = a quote is opened and not closed

## src/sheet/header.rs

columns-and-mean-same = the columns "{$first}" and "{$second}" mean the same; name one, or rename one
it-has-more-fields-than-header = it has more fields than the header; put an amount with a comma in quotes
column = {$english} ({$russian})

## src/sheet/mod.rs

unknown-encoding = unknown encoding
hidden-sheet = the table is on the hidden sheet "{$way}"; show that sheet
or-name-it = {$fault}, or name it with --sheet
    .page = {$fault}, or name it under Sheet
it-stands-above-header = it stands above the header
it-has-more-than-rows = it has more than {$most} rows
it-is-hidden-or-filtered = it is hidden or filtered out; show it, or delete it
formula-in-it-has-no-result = a formula in it has no result; open the file in a spreadsheet, and save it
cell-of-it-is-merged = a cell of it is merged with the row above; fill in each row
column-has-data-but-no-heading = column {$place} has data, but no heading
file-is-larger-than-64 = the file is larger than 64 MiB
it-holds-more-than-96 = it holds more than 96 MiB of text
sheet = sheet "{$way}"
sheet-has-ids-too-but-not-such = the sheet "{$other}" has ids too, but not such a header; to read only "{$only}", name it with --sheet
    .page = the sheet "{$other}" has ids too, but not such a header; to read only "{$only}", name it under Sheet
header-has-no-column = the header has no column {$missing}
no-row-has-column-headings = no row has the column headings {$required}
sheets-each-have-such-table = the sheets {$several} each have such a table; choose one with --sheet
    .page = the sheets {$several} each have such a table; choose one under Sheet

## src/sheet/package.rs

it-is-not-readable-xlsx = it is not a readable XLSX workbook
workbook-is-too-large = the workbook is too large: {$what}
it-unpacks-to-more-than-512 = it unpacks to more than 512 MiB
it-is-not-readable-xlsx-workbook = it is not a readable XLSX workbook: its sheets are not where it says
one-row-or-text-in-it-is-longer = one row or text in it is longer than 1 MiB
its-texts-and-styles-take = its texts and styles take more than 64 MiB

## src/sheet/row.rs

it-has-more-than-cells = it has more than {$most} cells
it-is-longer-than-1 = it is longer than 1 MiB

## src/sheet/workbook.rs

there-is-no-sheet-only = there is no sheet "{$sheet}", only {$sheets}
sheet-is-not-where-workbook = the sheet "{$sheet}" is not where the workbook says
