wakelog-rules(7)

# NAME

wakelog-rules - the language that switches trace statements

# SYNOPSIS

```
file port.c line 358 +p
module ipoib level trace =r; func poll_* -pr
level trace if conn==813 +r for 30s
net=debug,disk=off
error:1234 debug:all
```

# DESCRIPTION

A rule chooses trace statements (sites) and sets their flags. Give rules to
*wakelog set*, in the variable WAKELOG, to *wake_control*(), or to the control
file of *wakelog mount*. The language is that of Linux dynamic debug, with
additions.

A rule is some selectors and then flags. A site must match all the selectors.
Separate rules with ; or a newline. A # starts a comment. Later rules win.

wakelog checks all the rules before it applies any. A program remembers its
rules, and applies them to libraries that it loads later.

# SELECTORS

*file* PATTERN, *func* PATTERN, *module* PATTERN
	Patterns may hold \* and ?. A file may be followed by :LINE or :FUNC.
	A function may have its C++ class or namespace, as in Port::open.
	FILE:LINE, as *wakelog show* prints it, needs no keyword.

*line* N, *line* N-M
	Either end of a range may be left out.

*format* TEXT
	The format contains TEXT, or with ^TEXT begins with it.

*level* debug, *level* error-info
	A level, or a range: error, warn (or warning), info, debug, trace.

*detail* 134
	Sites of detail 1, 3 or 4.

*class* NAME, *mask* 0x9
	Sites of that class, or whose class bit is in the mask. Bit 0 is every error
	site.

# CONDITIONS

A condition tests each call. In a rule, it decides which calls are recorded or
printed. In *--match*, it decides which records are shown.

*if* conn==813, *if* arg2>100, *if* queue=="bulk\*"
	On the left is arg1, arg2 and so on, any (for any argument), pid, tid,
	thread, or the key of a tag. On the right is a number, a name from the
	argument's WAKE_ENUM, or text with wildcards. Compare with == or !=. Numbers
	also take <, <=, >, >=, and & for any common bit.

All the conditions of a rule must hold. A condition fails if its argument or tag
is missing. The rule is then ignored for that call. Such a call is not counted
as lost, and does not count towards a limit. The kernel takes no conditions.

# TIME, RATE AND RESET

Any rule may have these words, before or after its flags.

*for* 30s
	The rule ends after that time.

*limit* 10/s
	Each site lets calls through at this rate, and counts the rest. The limit lasts
	until a later rule sets or clears the site's p or r.

*reset*
	First go back to the state at start. It may be the whole rule.

# FLAGS

*+* adds flags, *-* removes them and *=* sets exactly these; *=\_* clears all.

*r*
	Record in the trace.

*p*
	Print at once, and record too.

*t m f s l*
	Print with the kernel's prefix: thread, module, function, file, line.

# SHORT FORMS

These change only the flag *p*. One rule cannot mix forms.

*debug*, *net=debug,disk=off*
	Print that level and the more severe ones, and no others. The second form does
	so for each module that it names.

*error:1234 debug:all trace:*
	A severity list. For each level that it names, exactly these details print.
	*MODULE_trace:12* applies to one module. *all* means every level and detail.

*file:PATH*
	Append printed lines to PATH. The path - is stderr, and > is stdout. It works
	only in a severity list from the environment or from *wake_control*().

# SEE ALSO

*wakelog-set*(1), *wakelog-why*(1), *wakelog-logset*(1), *wakelog*(3)
