#!/bin/sh
# The bot is in bot.jq. --unbuffered sends each reply at once.
exec jq --null-input --compact-output --unbuffered --from-file "$(dirname "$0")/bot.jq"
