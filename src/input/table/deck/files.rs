//! Decks in programs' own forms: Hearthstone's, YGOPro's `.ydk`, MTGO's `.dek` and Cockatrice's
//! `.cod`.

use quick_xml::events::{BytesStart, Event};

use super::Deck;
use super::boards::Board;
use crate::base::error::{Result, error};
use crate::base::text;
use crate::input::Passage;
use crate::input::lines::is_digits;
use crate::input::table::{TableReading, TableRequest};

/// Whether a text has its cards in comments, above a code.
pub fn is_hearthstone(passage: Passage) -> bool {
    let sample = passage.sample();
    sample.content().count() <= 1 && sample.lines().any(|it| hearthstone_card(it.1).is_some())
}

/// The name and the copies in `# 2x (1) Reed Scout`, where 1 is the cost.
fn hearthstone_card(line: &str) -> Option<[&str; 2]> {
    let (copies, rest) = line.strip_prefix('#')?.trim_start().split_once("x (")?;
    let (cost, name) = rest.split_once(") ")?;
    (is_digits(copies) && is_digits(cost)).then_some([name, copies])
}

pub fn read_hearthstone(passage: Passage, request: TableRequest) -> Result<TableReading> {
    let mut deck = Deck::default();
    for (line, text) in passage.lines() {
        // The cards that another card brings are indented below it.
        let is_aside = text.starts_with("#  ");
        let board = if is_aside { Board::Side } else { Board::Main };
        deck.add(board, line, hearthstone_card(text).into_iter().flatten());
    }
    deck.reading("a deck from Hearthstone".to_owned(), request)
}

/// Whether a text has `#main` above some card numbers.
pub fn is_ydk(passage: Passage) -> bool {
    let sample = passage.sample();
    let mut texts = sample.content().map(|(_, text)| text);
    let first = texts.find(|text| !text.starts_with(['#', '!']));
    first.and_then(card_number).is_some() && sample.text.lines().any(|line| line.trim() == "#main")
}

/// The number of a card, which some programs follow with its name as a comment.
fn card_number(line: &str) -> Option<&str> {
    let number = line.split(['#', '-']).next()?.trim();
    is_digits(number).then_some(number)
}

pub fn read_ydk(passage: Passage, request: TableRequest) -> Result<TableReading> {
    let mut deck = Deck::default();
    for (line, text) in passage.lines() {
        request.poll()?;
        let text = text.trim();
        if let Some(heading) = text.strip_prefix(['#', '!']) {
            deck.enter(Board::named(heading).unwrap_or(deck.board));
        } else if let Some(number) = card_number(text) {
            deck.add(deck.board, line, [number, "1"]);
        } else if !text.is_empty() {
            let error = error!("`{}` is not the number of a card", text::excerpt(text));
            return Err(error.on_line(line));
        }
    }
    deck.reading("a .ydk deck".to_owned(), request)
}

pub fn is_xml(passage: Passage) -> bool {
    let start = passage.text.trim_start();
    let tags = ["<?xml", "<Deck", "<cockatrice_deck"];
    tags.iter().any(|tag| start.starts_with(tag))
}

pub fn read_xml(passage: Passage, request: TableRequest) -> Result<TableReading> {
    let mut reader = quick_xml::Reader::from_str(passage.text);
    let mut deck = Deck::default();
    let mut rest = passage;
    loop {
        request.poll()?;
        let place = reader.buffer_position() as usize;
        let place = passage.text.floor_char_boundary(place);
        rest = rest.starting_at(&passage.text[place..]);

        let taken = match reader.read_event() {
            Ok(Event::Start(element) | Event::Empty(element)) => {
                take(&element, rest.first_line, &mut deck)
            }
            Ok(Event::Eof) => break,
            Ok(_) => Ok(()),
            Err(cause) => Err(cause),
        };
        taken.map_err(|cause| {
            let error = error!("this is not valid XML: {cause}");
            error.on_line(rest.first_line)
        })?;
    }

    if deck.is_empty() {
        let error = error!("this XML is not a deck from MTGO or Cockatrice");
        let error = error.help("save the table as CSV");
        return Err(error);
    }
    deck.reading("a deck in XML".to_owned(), request)
}

fn take(element: &BytesStart, line: usize, deck: &mut Deck) -> quick_xml::Result<()> {
    let attribute = |name: &str| -> quick_xml::Result<String> {
        match element.try_get_attribute(name)? {
            Some(attribute) => Ok(quick_xml::escape::unescape(&attribute.value)?.into_owned()),
            None => Ok(String::new()),
        }
    };

    match element.local_name().as_ref() {
        "Cards" => {
            let is_aside = attribute("Sideboard")?.eq_ignore_ascii_case("true");
            let board = if is_aside { Board::Side } else { Board::Main };
            deck.add(board, line, [&*attribute("Name")?, &attribute("Quantity")?]);
        }
        "zone" => deck.enter(Board::named(&attribute("name")?).unwrap_or_default()),
        "card" => {
            let card = [&*attribute("name")?, &attribute("number")?];
            deck.add(deck.board, line, card);
        }
        _ => {}
    }
    Ok(())
}
