//! A Tractor bot: one JSON request a line on stdin, one reply a line on stdout.
//!
//! Each method returns cards, such as ["TH", "TH"]. Every entry of request["options"] is legal.
//! `eprintln!` writes to the bot's log.

mod json;

use json::Json;
use std::io::{self, BufRead};

type Cards = Vec<String>;

#[derive(Default)]
struct Bot {
    random_state: u64,
    /// From bot.toml, anew in each game.
    boldness: f64,
}

impl Bot {
    /// Show cards to name trumps, or return none to pass. The pass is the first option.
    fn declare(&mut self, request: &Json) -> Cards {
        let options = request["options"].items();
        cards_of(&options[if self.chance() < self.boldness { options.len() - 1 } else { 0 }])
    }

    /// Put down any 8 cards of request["hand"]. The first option is a sensible choice.
    fn bury(&mut self, request: &Json) -> Cards {
        cards_of(&request["options"].items()[0])
    }

    /// Lead if request["trick"] is empty, else follow.
    fn play(&mut self, request: &Json) -> Cards {
        self.random_option(request)
    }

    fn answer(&mut self, request: &Json) -> Cards {
        match request["type"].text() {
            "start" => {
                self.random_state = request["seed"].integer() as u64;
                self.boldness = request["params"]["boldness"].number().unwrap_or(0.5);
                Cards::new()
            }
            "declare" => self.declare(request),
            "bury" => self.bury(request),
            "play" => self.play(request),
            _ => cards_of(&request["options"].items()[0]),
        }
    }

    fn random_option(&mut self, request: &Json) -> Cards {
        let options = request["options"].items();
        cards_of(&options[(self.chance() * options.len() as f64) as usize])
    }

    /// The standard library has no random numbers, so this is a linear congruential generator.
    fn chance(&mut self) -> f64 {
        self.random_state = self.random_state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.random_state >> 32) as f64 / 4294967296.0
    }
}

fn cards_of(list: &Json) -> Cards {
    list.items().iter().map(|card| card.text().to_owned()).collect()
}

fn main() -> io::Result<()> {
    let mut bot = Bot::default();
    for line in io::stdin().lock().lines() {
        let request = json::parse(&line?).expect("the arena sends only JSON");
        let cards: Vec<String> = bot.answer(&request).iter().map(|card| format!("\"{card}\"")).collect();
        println!(r#"{{"id":{},"cards":[{}]}}"#, request["id"].integer(), cards.join(","));
    }
    Ok(())
}
