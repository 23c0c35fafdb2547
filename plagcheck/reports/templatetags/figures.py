from django import template

from plagcheck.reports.display import figures

register = template.Library()
for function in (figures.decimal, figures.percent, figures.whole, figures.moment, figures.shortened):
    register.filter(function)
