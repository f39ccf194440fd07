//! The act on a sheet of A4: the platform's figures on the left, and an empty side for the other party's.

use kernel_values::Kopecks;
use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError};

use super::{Act, Party, russian_day};

type Result<T = ()> = std::result::Result<T, XlsxError>;

/// In characters. Each side has a date, a document, a debit and a credit.
const WIDTHS: [u16; 8] = [11, 50, 16, 16, 11, 22, 14, 14];
const LEFT: (u16, u16) = (0, 3);
const RIGHT: (u16, u16) = (4, 7);
const WHOLE: (u16, u16) = (0, 7);
const LINE_POINTS: u32 = 15;
const A4: u8 = 9;
const BLANK: &str = "____________________";

struct Page<'a> {
    sheet: &'a mut Worksheet,
    row: u32,
    /// Of the tallest cell in the row.
    lines: u32,
}

pub(super) fn workbook(act: &Act) -> Result<Workbook> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Акт сверки")?.set_paper_size(A4).set_landscape();
    sheet.set_print_fit_to_pages(1, 0).set_screen_gridlines(false).set_footer("&RСтраница &P из &N");
    (0..).zip(WIDTHS).try_for_each(|(column, width)| sheet.set_column_width(column, width).map(drop))?;
    let mut page = Page { sheet, row: 0, lines: 1 };
    page.heading(act)?;
    page.table(act)?;
    page.signatures(act)?;
    Ok(workbook)
}

fn plain() -> Format {
    Format::new().set_text_wrap().set_align(FormatAlign::Top)
}

fn boxed() -> Format {
    plain().set_border(FormatBorder::Thin)
}

fn with_inn(party: &Party) -> String {
    format!("{} (ИНН {})", party.name, party.inn.as_deref().unwrap_or("____________"))
}

impl Page<'_> {
    fn text(&mut self, (first, last): (u16, u16), text: &str, format: &Format) -> Result {
        // A merged cell does not grow by itself.
        let width: usize = WIDTHS[first.into()..=last.into()].iter().copied().map(usize::from).sum();
        let lines = (text.chars().count() * 11 / 10).div_ceil(width);
        self.lines = self.lines.max(lines.try_into().unwrap_or(1));
        if first == last {
            self.sheet.write_string_with_format(self.row, first, text, format).map(drop)
        } else {
            self.sheet.merge_range(self.row, first, self.row, last, text, format).map(drop)
        }
    }

    fn end_row(&mut self) -> Result {
        self.sheet.set_row_height(self.row, LINE_POINTS * std::mem::replace(&mut self.lines, 1) + 2)?;
        self.row += 1;
        Ok(())
    }

    fn paragraph(&mut self, text: &str, format: &Format) -> Result {
        self.text(WHOLE, text, format).and_then(|()| self.end_row())
    }

    fn sides(&mut self, texts: [&str; 2], format: &Format) -> Result {
        [LEFT, RIGHT].into_iter().zip(texts).try_for_each(|(side, text)| self.text(side, text, format))?;
        self.end_row()
    }

    fn heading(&mut self, act: &Act) -> Result {
        let (centred, [from, to]) = (plain().set_align(FormatAlign::Center), [act.days.0, act.days.1].map(russian_day));
        self.lines = 2;
        self.paragraph("Акт сверки взаимных расчётов", &centred.clone().set_bold().set_font_size(14))?;
        self.paragraph(&format!("за период с {from} по {to}"), &centred)?;
        self.paragraph(&format!("между {} и {}", with_inn(&act.platform), with_inn(&act.holder)), &centred)?;
        self.end_row()?;
        let (platform, holder) = (&act.platform.name, &act.holder.name);
        let preamble = format!(
            "Мы, нижеподписавшиеся, {platform}, с одной стороны, и {holder}, с другой стороны, составили настоящий акт \
             в том, что состояние взаимных расчётов по данным учёта следующее:"
        );
        self.paragraph(&preamble, &plain())
    }

    fn table(&mut self, act: &Act) -> Result {
        let (first_row, bold) = (self.row, boxed().set_bold());
        let [left, right] = [&act.platform, &act.holder].map(|party| format!("По данным {}, руб.", party.name));
        self.sides([&left, &right], &bold)?;
        let headings = (0..8).zip(["Дата", "Документ", "Дебет", "Кредит"].into_iter().cycle());
        for (column, heading) in headings {
            self.text((column, column), heading, &bold.clone().set_align(FormatAlign::Center))?;
        }
        self.sheet.set_repeat_rows(first_row, self.row)?;
        self.end_row()?;

        self.total("Сальдо начальное", as_balance(act.opening))?;
        for row in &act.rows {
            self.text((0, 0), &russian_day(row.day), &boxed())?;
            self.text((1, 1), &row.document, &boxed())?;
            (4..6).try_for_each(|column| self.text((column, column), "", &boxed()))?;
            self.amounts(as_balance(row.change), &boxed())?;
        }
        self.total("Обороты за период", act.turnover().map(Some))?;
        self.total("Сальдо конечное", as_balance(act.closing()))
    }

    fn total(&mut self, label: &str, amounts: [Option<Kopecks>; 2]) -> Result {
        let bold = boxed().set_bold();
        [(0, 1), (4, 5)].into_iter().try_for_each(|columns| self.text(columns, label, &bold))?;
        self.amounts(amounts, &bold)
    }

    fn amounts(&mut self, [debit, credit]: [Option<Kopecks>; 2], format: &Format) -> Result {
        for (column, amount) in [(2, debit), (3, credit), (6, None), (7, None)] {
            match amount.map(|amount| (amount, crate::report::as_number(amount))) {
                Some((_, Some(number))) => {
                    self.sheet.write_number_with_format(
                        self.row,
                        column,
                        number,
                        &format.clone().set_num_format("#,##0.00"),
                    )?;
                }
                Some((amount, None)) => self.text((column, column), &amount.to_string(), format)?,
                None => self.text((column, column), "", format)?,
            }
        }
        self.end_row()
    }

    fn signatures(&mut self, act: &Act) -> Result {
        self.end_row()?;
        self.paragraph(&act.conclusion(), &plain().set_bold())?;
        self.end_row()?;
        let [left, right] = [&act.platform, &act.holder].map(|party| format!("От {}", with_inn(party)));
        self.sides([&left, &right], &plain())?;
        self.end_row()?;
        self.sides([format!("{BLANK} / {BLANK} /").as_str(); 2], &plain())?;
        self.sides(["подпись, фамилия и инициалы"; 2], &plain().set_font_size(8))?;
        self.sides(["М. П."; 2], &plain())
    }
}

/// As a debit, or else as a credit.
fn as_balance(change: Kopecks) -> [Option<Kopecks>; 2] {
    let amount = Some(Kopecks(change.0.abs()));
    if change < Kopecks::ZERO { [amount, None] } else { [None, amount] }
}
