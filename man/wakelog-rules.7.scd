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

One language serves *wakelog set*, the variable WAKELOG, *wake_control*() and the
control file. It is that of Linux dynamic debug, with additions. A semicolon or
a newline separates rules, and # starts a comment. A batch is checked whole
before any of it applies. Later rules win, and rules are remembered for code
that is loaded later.

A rule is any number of selectors, all of which must match, then a change of
flags.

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

*if* looks at each call. In a rule it decides what is recorded or printed, and
in *--match* what is read back.

*if* conn==813, *if* arg2>100, *if* queue=="bulk\*"
	On the left is arg1, arg2 and so on, any (for any argument), pid, tid,
	thread, or the key of a tag. On the right is a number, a name from the
	argument's WAKE_ENUM, or text with wildcards. Compare with == or !=. Numbers
	also take <, <=, >, >=, and & for any common bit.

All the conditions of a rule must hold. A missing argument or tag fails the
test. Where a condition fails, the call goes as if that rule were absent. It is
no loss, and uses up no limit. The kernel takes no conditions.

# TIME, RATE AND RESET

Any rule may have these words, before or after its flags.

*for* 30s
	The rule ends after that time.

*limit* 10/s
	Each site lets so many calls through, and counts the rest. The limit lasts
	until a later rule sets or clears the site's p or r.

*reset*
	First return to the state at start. It may stand alone.

# FLAGS

*+* adds flags, *-* removes them and *=* sets exactly these; *=\_* clears all.

*r*
	Record in the trace.

*p*
	Print at once, and record too.

*t m f s l*
	Print with the kernel's prefix: thread, module, function, file, line.

# SHORT FORMS

These change *p* alone. One rule cannot mix forms.

*debug*, *net=debug,disk=off*
	Print that level and the more severe ones and no others, everywhere or in
	those modules.

*error:1234 debug:all trace:*
	A severity list: of each level named, exactly the listed details print.
	*MODULE_trace:12* is for one module; *all* is every level and detail.

*file:PATH*
	In a severity list from the program's own environment or *wake_control*():
	where lines are appended. - is stderr and > is stdout.

# SEE ALSO

*wakelog-set*(1), *wakelog-why*(1), *wakelog-logset*(1), *wakelog*(3)
