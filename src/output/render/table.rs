//! Tables as text, with bars that take up whatever width the columns leave.

use std::ops::RangeInclusive;

use unicode_width::UnicodeWidthStr;

use super::cells::{Alignment, ShownColumn, row_cells, shown_columns};
use super::page::Page;
use crate::base::error::Result;
use crate::base::text;
use crate::language::{Table, Value};
use crate::output::report::{Line, Style, StyledText};

/// The spaces between two columns.
const GAP: usize = 2;
const BAR_WIDTHS: RangeInclusive<usize> = 6..=40;

/// Writes at most `most` rows, with a bar for the column that has the key `bar`.
pub fn write(page: &mut Page, table: &Table, bar: Option<&str>, most: usize) -> Result<()> {
    let bar_column = bar.and_then(|key| table.column(key));
    let height = |row: &[Value]| {
        let magnitude = bar_column.and_then(|column| row[column].to_f64());
        magnitude.unwrap_or(0.0)
    };

    let mut widths = ColumnWidths::new(table);
    let mut tallest = 0.0f64;
    for row in table.rows().take(most) {
        page.watch.poll()?;
        widths.make_room_for(&row_cells(&row, &table.columns));
        tallest = tallest.max(height(&row));
    }

    let least_for_bar = bar_column.map_or(0, |_| BAR_WIDTHS.start() + GAP);
    widths.shrink_to((page.screen.width + 1).saturating_sub(least_for_bar));
    let room = page.screen.width.saturating_sub(widths.total() + 1);
    let bar_width = room.min(*BAR_WIDTHS.end());

    if let Some(headings) = widths.headings() {
        page.line(&widths.aligned(headings))?;
    }
    for row in table.rows().take(most) {
        page.watch.poll()?;
        let mut cells = row_cells(&row, &table.columns);
        if height(&row) > 0.0 && BAR_WIDTHS.contains(&bar_width) {
            let bar = draw_bar(height(&row) / tallest, bar_width);
            cells.push(bar_style(&cells).of(bar));
        }
        page.line(&widths.aligned(cells))?;
    }

    if table.height > most {
        page.line(&Line::rows_left_out(table.height - most))?;
    }
    Ok(())
}

/// A bar, drawn in eighths of a character. All but the most negligible share shows.
fn draw_bar(share: f64, width: usize) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let least = usize::from(share > 1e-9);
    let eighths = ((share * width as f64 * 8.0).round() as usize).max(least);
    "█".repeat(eighths / 8) + PARTS[eighths % 8]
}

/// A bar has the colour of its row's name, if that has one.
fn bar_style(cells: &[StyledText]) -> Style {
    match cells.first() {
        Some(name) if name.style != Style::Plain => name.style,
        _ => Style::Bar,
    }
}

/// Each column with its width, which is zero if it is not shown.
struct ColumnWidths(Vec<(ShownColumn, usize)>);

impl ColumnWidths {
    fn new(table: &Table) -> ColumnWidths {
        let columns = table.columns.iter().flat_map(shown_columns);
        ColumnWidths(columns.map(|column| (column, 0)).collect())
    }

    fn make_room_for(&mut self, cells: &[StyledText]) {
        for ((column, width), cell) in self.0.iter_mut().zip(cells) {
            if !cell.text.is_empty() {
                *width = cell.text.width().max(column.heading.width()).max(*width);
            }
        }
    }

    /// The width of a row, with a gap after each column.
    fn total(&self) -> usize {
        let widths = self.0.iter().map(|&(_, width)| width);
        widths
            .filter(|&width| width > 0)
            .map(|width| width + GAP)
            .sum()
    }

    /// Drops optional columns, widest first, until the rest fit or none is left.
    fn shrink_to(&mut self, room: usize) {
        while self.total() > room {
            let optional = self
                .0
                .iter_mut()
                .filter(|(column, width)| column.optional && *width > 0);
            let Some((_, widest)) = optional.max_by_key(|(_, width)| *width) else {
                break;
            };
            *widest = 0;
        }
    }

    fn headings(&self) -> Option<Vec<StyledText>> {
        let headings = || self.0.iter().map(|(column, _)| &column.heading);
        if headings().all(String::is_empty) {
            return None;
        }
        Some(
            headings()
                .map(|heading| Style::Faint.of(text::visible(heading)))
                .collect(),
        )
    }

    /// A row, with no spaces at its end. A cell past the last column is a bar.
    fn aligned(&self, cells: Vec<StyledText>) -> Line {
        let mut line = Line::default();
        let mut spaces_owed = 0;
        for (place, cell) in cells.into_iter().enumerate() {
            let (alignment, width) = match self.0.get(place) {
                Some((_, 0)) => continue,
                Some((column, width)) => (column.alignment, *width),
                None => (Alignment::Left, 0),
            };
            let padding = width.saturating_sub(cell.text.width());

            if alignment == Alignment::Right {
                spaces_owed += padding;
            }
            if !cell.text.is_empty() {
                line = line.then(" ".repeat(spaces_owed)).then(cell);
                spaces_owed = 0;
            }
            if alignment == Alignment::Left {
                spaces_owed += padding;
            }
            spaces_owed += GAP;
        }
        line
    }
}
