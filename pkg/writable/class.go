package writable

import "reflect"

const (
	hadoopIO   = "org.apache.hadoop.io."
	arrayClass = hadoopIO + "ArrayWritable"
)

// builtin is one of Hadoop's own classes.
type builtin struct {
	prototype Writable
	name      string
	mapID     int8 // its fixed id in a MapWritable; 0 if a map must declare it
}

var builtins = []builtin{
	{new(Text), hadoopIO + "Text", -116},
	{new(Bytes), hadoopIO + "BytesWritable", -125},
	{new(Boolean), hadoopIO + "BooleanWritable", -126},
	{new(Byte), hadoopIO + "ByteWritable", 0},
	{new(Short), hadoopIO + "ShortWritable", 0},
	{new(Int), hadoopIO + "IntWritable", -123},
	{new(Long), hadoopIO + "LongWritable", -122},
	{new(VInt), hadoopIO + "VIntWritable", -114},
	{new(VLong), hadoopIO + "VLongWritable", -113},
	{new(Float), hadoopIO + "FloatWritable", -124},
	{new(Double), hadoopIO + "DoubleWritable", 0},
	{new(Null), hadoopIO + "NullWritable", -119},
	{new(MD5), hadoopIO + "MD5Hash", -120},
	{new(Map), hadoopIO + "MapWritable", -121},
	{new(SortedMap), hadoopIO + "SortedMapWritable", -117},
}

// builtinOf returns the zero builtin for a custom type.
func builtinOf(v Writable) builtin {
	t := reflect.TypeOf(v)
	for _, b := range builtins {
		if reflect.TypeOf(b.prototype) == t {
			return b
		}
	}
	return builtin{}
}

// ClassOf returns the name of v's Java class, or "" if v is a custom type with
// no JavaClass method.
func ClassOf(v Writable) string {
	if custom, ok := v.(interface{ JavaClass() string }); ok {
		return custom.JavaClass()
	}
	if _, ok := AsSequence(v); ok {
		return arrayClass
	}
	return builtinOf(v).name
}

// ForClass returns a new value of the Java class with this name, which is one
// of Hadoop's own or that of one of the custom prototypes. ArrayWritable is not
// among Hadoop's, as its bytes do not say what its elements are.
func ForClass(name string, custom ...Writable) (Writable, bool) {
	for _, prototype := range custom {
		if name != "" && ClassOf(prototype) == name {
			return NewLike(prototype), true
		}
	}
	for _, b := range builtins {
		if b.name == name {
			return NewLike(b.prototype), true
		}
	}
	return nil, false
}
