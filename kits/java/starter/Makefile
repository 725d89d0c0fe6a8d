# Several engines may start at once, and each runs make. So the archive is made in a folder of its
# own, and then moved into place whole.
engine.jar: $(wildcard *.java)
	mkdir $@.$$$$ && trap 'rm -rf $@.$$$$' EXIT && \
	javac --release 11 -encoding UTF-8 -d $@.$$$$/classes $^ && \
	jar --create --file $@.$$$$/$@ --main-class Engine -C $@.$$$$/classes . && \
	mv -f $@.$$$$/$@ $@
