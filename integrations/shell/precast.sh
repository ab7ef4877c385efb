# shellcheck shell=bash
# Completion for bash. It asks --help, so it knows whatever the program does.
_precast() {
    local word=${COMP_WORDS[COMP_CWORD]} program=${COMP_WORDS[0]} command='' index choices=''
    for ((index = 1; index < COMP_CWORD; index++)); do
        case ${COMP_WORDS[index]} in
        -C) ((++index == COMP_CWORD)) && return ;;
        -*) ;;
        *) command=${command:-${COMP_WORDS[index]}} ;;
        esac
    done
    if [[ $word == -* ]]; then
        choices=$("$program" ${command:+"$command"} --help 2>/dev/null |
            sed -nE 's/^  (-[A-Za-z]), (--[a-z-]+).*/\1 \2/p; s/^  (--?[A-Za-z][a-z-]*) .*/\1/p')
    elif [[ -z $command ]]; then
        choices=$("$program" --help 2>/dev/null | sed -nE '/^Commands:/,/^$/s/^  ([a-z-]+) .*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _precast precast
