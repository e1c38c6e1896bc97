package specimen

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"example.com/mrgo/pkg/typedbytes"
	"example.com/mrgo/pkg/writable"
)

// Describe writes a Writable, or a value that typedbytes.Append takes, as the
// words that test/interop/java/Notation.java reads. It uses none of the codecs.
// Equal values give equal words, whatever the order of a map's entries.
func Describe(v any) string {
	switch v := v.(type) {
	case string:
		return fmt.Sprintf("string x%x", v)
	case []byte:
		return fmt.Sprintf("bytes x%x", v)
	case bool, int8, int32, int64, float32, float64:
		return fmt.Sprintf("%T %s", v, scalar(reflect.ValueOf(v)))
	case typedbytes.Vector:
		return counted("vector", describeAll(v))
	case typedbytes.List:
		return counted("list", describeAll(v))
	case typedbytes.Map:
		var pairs []string
		for _, pair := range v {
			pairs = append(pairs, Describe(pair.Key)+" "+Describe(pair.Value))
		}
		return counted("map", slices.Sorted(slices.Values(pairs)))
	case typedbytes.Custom:
		return fmt.Sprintf("custom %d x%x x%x", v.Code, v.Class, v.Body)
	default:
		return describeWritable(v.(writable.Writable))
	}
}

func describeWritable(v writable.Writable) string {
	value := reflect.ValueOf(v).Elem()
	name := value.Type().Name()
	var parts []string
	switch v := v.(type) {
	case *writable.Null:
		return name
	case *writable.Map, *writable.SortedMap:
		for _, entry := range value.Convert(reflect.TypeFor[writable.Map]()).Interface().(writable.Map) {
			parts = append(parts, Describe(entry.Key)+" "+Describe(entry.Value))
		}
		return counted(name, slices.Sorted(slices.Values(parts)))
	case writable.Sequence:
		for i := range v.Len() {
			parts = append(parts, Describe(v.At(i)))
		}
		return counted("Array "+writable.ClassOf(writable.NewLike(v).(writable.Sequence).Extend()), parts)
	}
	if value.Kind() != reflect.Struct {
		return name + " " + scalar(value)
	}
	for _, field := range value.Fields() {
		if field.Kind() == reflect.Slice {
			parts = append(parts, Describe(string(field.Bytes())))
		} else {
			parts = append(parts, Describe(field.Interface()))
		}
	}
	return counted("new "+writable.ClassOf(v), parts)
}

func scalar(v reflect.Value) string {
	switch {
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		return fmt.Sprintf("x%x", v.Bytes())
	case v.CanFloat():
		return strings.Replace(fmt.Sprint(v.Float()), "Inf", "Infinity", 1)
	default:
		return fmt.Sprint(v.Interface())
	}
}

func describeAll(values []any) (words []string) {
	for _, v := range values {
		words = append(words, Describe(v))
	}
	return words
}

func counted(name string, parts []string) string {
	return strings.Join(append([]string{name, fmt.Sprint(len(parts))}, parts...), " ")
}
