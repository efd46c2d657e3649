// A Tractor bot: one JSON request a line on stdin, one reply a line on stdout.
//
// Each method returns cards, such as {"TH", "TH"}. Every entry of request.Options is legal.
// The log package writes to the bot's log.
package main

import (
	"encoding/json"
	"io"
	"log"
	"math/rand"
	"os"
)

type Cards []string

// Params are the values in bot.toml, which each game's start brings.
type Params struct {
	Boldness float64
}

// Request has the fields that most bots want. Add the others as you need them.
type Request struct {
	ID      int
	Type    string
	Seat    int
	Seed    int64
	Params  Params
	Options []Cards
	Hand    Cards
	Trump   struct{ Rank, Suit string }
	Trick   []struct {
		Seat  int
		Cards Cards
	}
}

type Reply struct {
	ID    int   `json:"id"`
	Cards Cards `json:"cards"`
}

type Bot struct {
	random *rand.Rand
	params Params
}

// declare shows cards to name trumps, or none to pass. The pass is the first option.
func (bot *Bot) declare(request Request) Cards {
	if bot.random.Float64() < bot.params.Boldness {
		return request.Options[len(request.Options)-1]
	}
	return nil
}

// bury puts down any 8 cards of request.Hand. The first option is a sensible choice.
func (bot *Bot) bury(request Request) Cards {
	return request.Options[0]
}

// play leads if request.Trick is empty, else follows.
func (bot *Bot) play(request Request) Cards {
	return bot.randomOption(request)
}

func (bot *Bot) randomOption(request Request) Cards {
	return request.Options[bot.random.Intn(len(request.Options))]
}

func (bot *Bot) answer(request Request) Cards {
	switch request.Type {
	case "start":
		bot.random.Seed(request.Seed)
		bot.params = request.Params
		return nil
	case "declare":
		return bot.declare(request)
	case "bury":
		return bot.bury(request)
	case "play":
		return bot.play(request)
	default:
		return request.Options[0]
	}
}

func main() {
	bot := Bot{random: rand.New(rand.NewSource(0))}
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		// Without a bot.toml, this value stays.
		request := Request{Params: Params{Boldness: 0.5}}
		if err := input.Decode(&request); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		// A nil slice would be written as null, not as [].
		cards := append(Cards{}, bot.answer(request)...)
		if err := output.Encode(Reply{request.ID, cards}); err != nil {
			log.Fatal(err)
		}
	}
}
