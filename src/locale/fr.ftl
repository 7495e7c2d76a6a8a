## In the chat

arrival = 🏠 { $name } est là ! (Maisonnette { $version })
notice-outage = Je n'arrive pas à joindre Claude pour le moment. Renvoie ton message : j'y répondrai dès que ça remarche.
notice-no-credit = Je ne peux pas répondre : mon compte n'a plus de crédit. Préviens un administrateur, puis renvoie ton message.
notice-misconfigured = Je ne peux pas répondre : Claude refuse ma clé ou mon modèle. Préviens un administrateur, puis renvoie ton message.
notice-rejected = Je n'ai pas pu répondre à ce message. Réessaie et, si ça recommence, préviens un administrateur.
notice-too-slow = Ma réponse prenait trop de temps. Réessaie en demandant quelque chose de plus court.
notice-too-large = C'est trop long pour moi. Raccourcis ton message ou ses fichiers.
notice-history-too-large = Notre conversation est devenue trop longue pour moi. Un administrateur peut l'effacer avec /reset.
notice-refusal = Je préfère ne pas répondre à ça. Tu peux reformuler, ou on parle d'autre chose.
notice-out-of-tokens = J'ai tant réfléchi qu'il ne me restait plus de place pour répondre. Essaie une question plus simple.
notice-empty = Je n'ai rien trouvé à répondre. Tu peux me le dire autrement ?
notice-internal = Quelque chose s'est mal passé de mon côté. Réessaie et, si ça recommence, préviens un administrateur.
notice-given-up = J'ai essayé trois fois de répondre à ce message, sans y arriver. Renvoie-le autrement, ou sans ses fichiers.
notice-queue-full = Trop de messages m'attendent déjà ici. Renvoie le tien quand j'aurai répondu.
notice-budget-day = J'ai épuisé mon budget du jour. Réécris-moi demain !
notice-budget-month = J'ai épuisé mon budget du mois. Réécris-moi le 1er du mois prochain !
notice-budget-member = Tu as utilisé ta part de mon budget du jour : je garde le reste pour les autres. Réécris-moi demain !

## Commands

command-failed = Cette commande a échoué de mon côté. Réessaie et, si ça recommence, préviens un administrateur.
command-other-server = Je ne réponds aux commandes que sur mon propre serveur.
command-unknown = Cette commande ou ce bouton n'existe plus. Tape / pour voir mes commandes.
command-admins-only = C'est réservé aux administrateurs du serveur.
reset-name = reset
reset-description = Efface la conversation que le bot garde de son salon
reset-done = C'est fait : j'ai oublié la conversation de mon salon.

## Starting

start-failed = Le bot ne peut pas fonctionner. À corriger avant de le relancer :
start-folder-in-use = Une autre copie du bot utilise déjà le dossier { $path }. Arrête-la, ou donne à celle-ci un HISTORY_FILE dans un autre dossier.
start-unwritable = Impossible d'écrire dans { $path } ({ $cause }). Donne ce droit à l'utilisateur { $user } (sous Linux : chown -R { $user } sur le dossier), ou change { $name }.
start-unreadable = Impossible d'ouvrir { $path } ({ $cause }). Ce doit être un fichier que l'utilisateur { $user } peut lire et remplacer.
env-unreadable = Impossible de lire .env ({ $cause }). Ce doit être un fichier texte que le bot a le droit de lire.
env-misnamed = Il y a un fichier .env.txt, mais pas de .env : renomme-le sans le .txt.
env-bad-line = La ligne { $line } de .env est ignorée : écris NOM=valeur, ou commence un commentaire par #.
setting-missing = { $name } manque dans .env (voir .env.exemple). { $help }
setting-invalid = { $name }={ $value } n'est pas valable. Il faut { $expected }.
setting-unclosed = La valeur de { $name } ouvre un guillemet sans le fermer en fin de ligne. Ferme-le, ou retire-le.
setting-bad-secret = { $name } contient un espace ou un caractère spécial. Copie-le de nouveau, sans rien autour.
setting-is-folder = { $name } désigne le dossier { $path }. Ajoute un nom de fichier à la fin.
setting-set-twice = { $name } a une valeur dans .env et une autre dans l'environnement : celle de .env l'emporte.
setting-unknown = { $name } n'est pas un réglage, et il est ignoré. Voulais-tu dire { $known } ?
setting-short-timeout = API_TIMEOUT risque de couper les longues réponses : avec ce MAX_TOKENS, mets au moins { $seconds }.
expected-switch = on ou off
expected-choice = l'une de ces valeurs : { $choices }
expected-integer = un nombre entier de { $min } à { $max }
expected-integer-from = un nombre entier, { $min } au moins
expected-number = un nombre de { $min } à { $max }
expected-price = un prix en dollars, 0 ou plus
expected-ceiling = un montant en dollars, ou off
expected-id = un identifiant Discord, fait de chiffres (mode développeur, puis clic droit > Copier l'identifiant)
expected-url = une adresse qui commence par http:// ou https://
expected-timezone = un nom de fuseau horaire, comme Europe/Paris ou America/Montreal
help-discord-token = Le token se copie sur https://discord.com/developers/applications, onglet Bot > Reset Token.
help-anthropic-key = La clé se crée sur https://platform.claude.com, rubrique API Keys.
help-channel-id = Dans Discord, active le mode développeur (Paramètres > Avancés), puis clic droit sur un salon textuel > Copier l'identifiant du salon.
model-always-thinks = La réflexion de { $model } ne peut pas être coupée : THINKING=off est sans effet. Baisse plutôt EFFORT.
model-effort-needs-thinking = EFFORT={ $effort } demande THINKING=on. Active la réflexion, ou mets EFFORT=high.
model-unknown-price = Le prix de CLAUDE_MODEL={ $model } est inconnu : il est compté comme le modèle le plus cher. Vérifie son nom, ou renseigne PRICE_INPUT_PER_MTOK et PRICE_OUTPUT_PER_MTOK.
model-bad-key = ANTHROPIC_API_KEY est refusée. { $help }
model-forbidden = ANTHROPIC_API_KEY n'a pas accès à CLAUDE_MODEL={ $model }. Vérifie ses droits sur https://platform.claude.com, ou choisis un autre modèle.
model-unknown = CLAUDE_MODEL={ $model } n'existe pas, ou plus. Mets par exemple claude-sonnet-5-5.
discord-bad-token = Discord refuse DISCORD_TOKEN. { $help }
discord-no-intent = Le bot n'a pas le droit de lire les messages. Sur https://discord.com/developers/applications, onglet Bot, active Message Content Intent.
discord-unknown-channel = CHANNEL_ID ne désigne aucun salon. { $help }
discord-channel-is-server = CHANNEL_ID est l'identifiant d'un serveur, pas d'un salon. { $help }
discord-not-text = CHANNEL_ID désigne une catégorie, un forum ou des messages privés. { $help }
discord-no-access = Le bot ne voit pas le salon CHANNEL_ID. Invite-le sur ce serveur, et donne-lui la permission Voir le salon (View Channel).
discord-missing-permissions = Dans le salon CHANNEL_ID, il manque au bot : { $names }. Ajoute-les dans Modifier le salon > Permissions.
discord-real-gateway = Le serveur de DISCORD_API_URL renvoie vers le vrai Discord. Fais-lui servir sa propre passerelle, ou retire ce réglage.
discord-other = La connexion à Discord a échoué ({ $cause }). Vérifie le réseau et DISCORD_API_URL.
discord-waiting = Discord est injoignable ({ $cause }). Le bot réessaie jusqu'à son retour ; vérifie le réseau si cela dure.
permission-view = Voir le salon (View Channel)
permission-send = Envoyer des messages (Send Messages)
permission-threads = Envoyer des messages dans les fils (Send Messages in Threads)
permission-history = Voir les anciens messages (Read Message History)
