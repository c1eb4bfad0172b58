package views

func (Flash) builderText() string { return "" }
