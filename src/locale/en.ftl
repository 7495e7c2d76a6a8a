## In the chat

arrival = 🏠 { $name } is here! (Maisonnette { $version })
notice-outage = I can't reach Claude right now. Send your message again and I'll answer as soon as it's back.
notice-no-credit = I can't answer: my account is out of credit. Tell an administrator, then send your message again.
notice-misconfigured = I can't answer: Claude refuses my key or my model. Tell an administrator, then send your message again.
notice-rejected = I couldn't answer this message. Try again and, if it keeps happening, tell an administrator.
notice-too-slow = My answer was taking too long. Try asking for something shorter.
notice-too-large = That's too long for me. Shorten your message or its files.
notice-history-too-large = Our conversation has grown too long for me. An administrator can clear it with /reset.
notice-refusal = I'd rather not answer that. You can rephrase it, or we can talk about something else.
notice-out-of-tokens = I thought so hard that I had no room left to answer. Try a simpler question.
notice-empty = I couldn't find anything to say. Could you put it another way?
notice-internal = Something went wrong on my side. Try again and, if it keeps happening, tell an administrator.
notice-given-up = I tried three times to answer this message and couldn't. Send it another way, or without its files.
notice-queue-full = Too many messages are already waiting for me here. Send yours again once I've answered.
notice-budget-day = I've used up today's budget. Write to me again tomorrow!
notice-budget-month = I've used up this month's budget. Write to me again on the first of next month!
notice-budget-member = You've used your share of today's budget, so I'm keeping the rest for the others. Write to me again tomorrow!

## Commands

command-failed = This command failed on my side. Try again and, if it keeps happening, tell an administrator.
command-other-server = I only take commands on my own server.
command-unknown = This command or button no longer exists. Type / to see my commands.
command-admins-only = Only the server's administrators can do that.
reset-name = reset
reset-description = Clear the conversation that the bot keeps of its channel
reset-done = Done: I've forgotten the conversation in my channel.

## Starting

start-failed = The bot cannot run. To fix before starting it again:
start-folder-in-use = Another copy of the bot is already using the folder { $path }. Stop it, or give this one a HISTORY_FILE in another folder.
start-unwritable = { $path } cannot be written ({ $cause }). Give that right to user { $user } (on Linux: chown -R { $user } on the folder), or change { $name }.
start-unreadable = { $path } cannot be opened ({ $cause }). It must be a file that user { $user } can read and replace.
env-unreadable = The file .env cannot be read ({ $cause }). It must be a text file that the bot is allowed to read.
env-misnamed = There is a file named .env.txt but no .env: rename it without the .txt.
env-bad-line = Line { $line } of .env is ignored: write NAME=value, or start a comment with #.
setting-missing = { $name } is missing from .env (see .env.exemple). { $help }
setting-invalid = { $name }={ $value } is not valid. It must be { $expected }.
setting-unclosed = The value of { $name } opens a quote and does not close it at the end of the line. Close it, or remove it.
setting-bad-secret = { $name } holds a space or a special character. Copy it again, with nothing around it.
setting-is-folder = { $name } names the folder { $path }. Add a file name at the end.
setting-set-twice = { $name } has one value in .env and another in the environment: the one in .env is used.
setting-unknown = { $name } is not a setting, and is ignored. Did you mean { $known }?
setting-short-timeout = API_TIMEOUT may cut long answers short: with this MAX_TOKENS, set it to at least { $seconds }.
expected-switch = on or off
expected-choice = one of: { $choices }
expected-integer = a whole number from { $min } to { $max }
expected-integer-from = a whole number, { $min } or more
expected-number = a number from { $min } to { $max }
expected-price = a price in dollars, 0 or more
expected-ceiling = an amount in dollars, or off
expected-id = a Discord id, made of digits (Developer Mode, then right-click > Copy ID)
expected-url = an address that starts with http:// or https://
expected-timezone = a time zone's name, such as Europe/Paris or America/New_York
help-discord-token = Copy the token from https://discord.com/developers/applications, under Bot > Reset Token.
help-anthropic-key = Create a key at https://platform.claude.com, under API Keys.
help-channel-id = In Discord, turn on Developer Mode (Settings > Advanced), then right-click a text channel > Copy Channel ID.
model-always-thinks = Thinking cannot be turned off on { $model }, so THINKING=off has no effect. Lower EFFORT instead.
model-effort-needs-thinking = EFFORT={ $effort } needs THINKING=on. Turn thinking on, or set EFFORT=high.
model-unknown-price = The price of CLAUDE_MODEL={ $model } is unknown, so it is counted as the dearest model. Check its name, or set PRICE_INPUT_PER_MTOK and PRICE_OUTPUT_PER_MTOK.
model-bad-key = ANTHROPIC_API_KEY is refused. { $help }
model-forbidden = ANTHROPIC_API_KEY has no access to CLAUDE_MODEL={ $model }. Check its rights at https://platform.claude.com, or choose another model.
model-unknown = CLAUDE_MODEL={ $model } does not exist, or no longer does. Try claude-sonnet-5-5.
discord-bad-token = Discord refuses DISCORD_TOKEN. { $help }
discord-no-intent = The bot is not allowed to read messages. At https://discord.com/developers/applications, under Bot, turn on Message Content Intent.
discord-unknown-channel = CHANNEL_ID names no channel. { $help }
discord-channel-is-server = CHANNEL_ID is the id of a server, not of a channel. { $help }
discord-not-text = CHANNEL_ID names a category, a forum or a private conversation. { $help }
discord-no-access = The bot cannot see the channel in CHANNEL_ID. Invite it to that server, and give it the View Channel permission.
discord-missing-permissions = In the channel in CHANNEL_ID, the bot lacks: { $names }. Add them under Edit Channel > Permissions.
discord-real-gateway = The server in DISCORD_API_URL points to the real Discord. Have it serve a gateway of its own, or remove that setting.
discord-other = The connection to Discord failed ({ $cause }). Check the network and DISCORD_API_URL.
discord-waiting = Discord cannot be reached ({ $cause }). The bot keeps trying until it is back; check the network if this lasts.
permission-view = View Channel
permission-send = Send Messages
permission-threads = Send Messages in Threads
permission-history = Read Message History
