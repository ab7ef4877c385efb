# shellcheck shell=bash
# Completion for bash. It asks --help, so it knows whatever the program does.
_precast() {
    local word=${COMP_WORDS[COMP_CWORD]} program=${COMP_WORDS[0]/#\~/$HOME} command='' index choices
    choices=$("$program" --help 2>/dev/null | sed -nE '/^Commands:/,/^$/s/^  ([a-z-]+) .*/\1/p')
    for ((index = 1; index < COMP_CWORD; index++)); do
        if [[ ${COMP_WORDS[index]} == -C ]]; then
            ((++index == COMP_CWORD)) && return
        elif [[ -z $command && $'\n'$choices$'\n' == *$'\n'"${COMP_WORDS[index]}"$'\n'* ]]; then
            command=${COMP_WORDS[index]}
        fi
    done
    if [[ $word == -* ]]; then
        choices=$("$program" ${command:+"$command"} --help 2>/dev/null |
            sed -nE 's/^  (-[A-Za-z]), (--[a-z-]+).*/\1 \2/p; s/^  (--?[A-Za-z][a-z-]*) .*/\1/p')
    elif [[ -n $command ]]; then
        choices=''
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _precast precast
