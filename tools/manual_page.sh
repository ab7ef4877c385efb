#!/bin/sh
# Prints precast.1, from the program's own help.
# Usage: tools/manual_page.sh PROGRAM
set -eu
program=$1

# An option's meaning starts at the first run of spaces.
to_roff() {
    sed -E -e 's/\\/\\e/g; s/-/\\-/g' -e "s/^[.']/\\\\\\&&/" \
        -e '/^Commands:/,/^$/d; /^Options:/d; s/^$/.PP/' \
        -e 's/^Usage: (.*)/.B \1/' \
        -e 's/^  (\\-([^ ]| [^ ])*)  +(.*)/.TP\n.B \1\n\3/' \
        -e 's/^Example:/Example:\n.RS\n.nf/; s/^  //'
    printf '.fi\n.RE\n'
}

overview=$("$program" --help)
printf '.TH PRECAST 1 "" "%s"\n.SH NAME\n' "$("$program" --version)"
printf 'precast \\- takes what artists save to what a game spawns\n.SH SYNOPSIS\n'
printf '%s\n' "$overview" | to_roff
printf '.SH COMMANDS\n'
for command in $(printf '%s\n' "$overview" | sed -nE '/^Commands:/,/^$/s/^  ([a-z-]+) .*/\1/p'); do
    printf '.SS %s\n' "$command"
    "$program" "$command" --help | grep -vE '^  (-C DIR|--json|-h, --help) ' | to_roff
done
printf '.SH EXIT STATUS\n0 if all is well, 1 if there are errors, and 2 for wrong usage.\n'
printf '.SH SEE ALSO\nThe manual, which is installed in share/doc/precast.\n'
