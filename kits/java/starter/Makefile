# Several engines may start at once, and each runs make. So the archive is made in a folder of its
# own, and then moved into place whole.
# The compiler finds the packages below this folder by itself, so a change to any file counts.
engine.jar: $(shell find -L . -name '*.java' | sed 's/ /\\ /g')
	mkdir $@.$$$$ && trap 'rm -rf $@.$$$$' EXIT && \
	javac --release 11 -encoding UTF-8 -d $@.$$$$/classes *.java && \
	jar --create --file $@.$$$$/$@ --main-class Engine -C $@.$$$$/classes . && \
	mv -f $@.$$$$/$@ $@
